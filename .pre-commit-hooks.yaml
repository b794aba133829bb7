- id: clvalidate
  name: clvalidate
  description: Check OpenCL C kernels. Builds clvalidate with Go.
  entry: clvalidate --force-exclude
  language: golang
  files: \.cl$
  require_serial: true # one process already uses every core

- id: clvalidate-system
  name: clvalidate
  description: Check OpenCL C kernels with the clvalidate on PATH.
  entry: clvalidate --force-exclude
  language: system
  files: \.cl$
  require_serial: true
