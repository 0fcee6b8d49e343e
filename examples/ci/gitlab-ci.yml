# Copy into .gitlab-ci.yml. Set OMNISHADOW_URL, where you clone omnishadow from, in the project's CI/CD variables.
variables:
  OMNISHADOW_REF: main # Best a tag.
  SCENES: scenes/*.toml # Yours. Their goldens are in golden/, made by `omnishadow golden`.

omnishadow-package:
  stage: build
  image: debian:12
  script:
    - apt-get update && apt-get install -y --no-install-recommends ca-certificates git
    - git clone --depth 1 --branch "$OMNISHADOW_REF" "$OMNISHADOW_URL" omnishadow
    - omnishadow/scripts/package
  artifacts:
    paths: [omnishadow/build/*.deb]

shadows:
  stage: test
  image: debian:12
  needs: [omnishadow-package]
  parallel: 2
  script:
    - apt-get update && apt-get install -y --no-install-recommends ./omnishadow/build/omnishadow_*.deb
    - omnishadow validate $SCENES --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shard-$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: [shard-*]
    reports:
      junit: shard-*/junit.xml
