name: memweir doctor
description: Check a memweir server or its stores, and fail if a check does.

inputs:
  server:
    description: The server's URL. Without it, the stores that the step's env describes are checked.
  token:
    description: A token for the server, with the role read.
  store:
    description: The store, if it is not default.
  config:
    description: A doctor config, which names an agent's own files.
  backup-max-age:
    description: Warn of an older backup; 0 is no check.
    default: "0"
  binary:
    description: The memweir to run. By default the one on the PATH, or else this version is built.

runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/doctor-action"'
      env: # An input never becomes part of a script.
        INPUT_SERVER: ${{ inputs.server }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_STORE: ${{ inputs.store }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BACKUP_MAX_AGE: ${{ inputs.backup-max-age }}
        INPUT_BINARY: ${{ inputs.binary }}
