# Defaults for fields that cannot be changed on a live pool. They are kept apart from the GKE
# facts because they must never move: changing one, or giving a default to a family that has
# none, would make every existing config generate an edit that Config Connector refuses.
machineType: e2-standard-8
diskGb: 100

# GPU, then count per node.
gpuMachines:
  nvidia-tesla-k80: {1: n1-standard-8, 2: n1-standard-16, 4: n1-standard-32, 8: n1-standard-64}
  nvidia-tesla-p100: {1: n1-standard-8, 2: n1-standard-16, 4: n1-standard-32}
  nvidia-tesla-p4: {1: n1-standard-8, 2: n1-standard-16, 4: n1-standard-32}
  nvidia-tesla-t4: {1: n1-standard-8, 2: n1-standard-16, 4: n1-standard-32}
  nvidia-tesla-v100: {1: n1-standard-8, 2: n1-standard-16, 4: n1-standard-32, 8: n1-standard-64}
  nvidia-l4: {1: g2-standard-8, 2: g2-standard-24, 4: g2-standard-48, 8: g2-standard-96}
  nvidia-rtx-pro-6000: {1: g4-standard-48, 2: g4-standard-96, 4: g4-standard-192, 8: g4-standard-384}
  nvidia-tesla-a100: {1: a2-highgpu-1g, 2: a2-highgpu-2g, 4: a2-highgpu-4g, 8: a2-highgpu-8g, 16: a2-megagpu-16g}
  nvidia-a100-80gb: {1: a2-ultragpu-1g, 2: a2-ultragpu-2g, 4: a2-ultragpu-4g, 8: a2-ultragpu-8g}
  nvidia-h100-80gb: {1: a3-highgpu-1g, 2: a3-highgpu-2g, 4: a3-highgpu-4g, 8: a3-highgpu-8g}
  nvidia-h100-mega-80gb: {8: a3-megagpu-8g}
  nvidia-h200-141gb: {8: a3-ultragpu-8g}
  nvidia-b200: {8: a4-highgpu-8g}
  nvidia-gb200: {4: a4x-highgpu-4g}
  nvidia-gb300: {4: a4x-maxgpu-4g-metal}

# The first list with a prefix of the machine type decides. With none, GKE chooses.
disks:
  - {type: hyperdisk-balanced, prefixes: [n4-, n4a-, n4d-, c4-, c4a-, c4d-, m4-, x4-, h4d-, g4-, a3-ultragpu-, a4-, a4x-]}
  - {type: pd-balanced, prefixes: [e2-, n1-, custom-, n2-, n2d-, t2a-, t2d-, c2-, c2d-, c3-, c3d-, m1-, m2-, m3-, z3-, h3-, a2-, a3-, g2-]}
