# Copy into .gitlab-ci.yml. In the project's CI/CD variables, set OMNISHADOW_URL, where you clone omnishadow from,
# and OMNISHADOW_IMAGE, an image of Debian 12 with GCC 16 and CMake 4.4.
variables:
  OMNISHADOW_REF: main # Best a tag.
  SCENES: scenes/*.toml # Yours. Their goldens are in golden/, made by `omnishadow golden`.

omnishadow-package:
  stage: build
  image: $OMNISHADOW_IMAGE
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
