- insert:
    - id: sourcebook
      name: dsh-sourcebook
