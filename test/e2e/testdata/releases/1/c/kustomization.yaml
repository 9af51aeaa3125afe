# Yours to edit: kfgke rewrites only base/.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - base
