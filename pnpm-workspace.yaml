# For pnpm in a clone. `start` and `test` install the locked dependencies themselves, and none needs its script.
verifyDepsBeforeRun: false
strictDepBuilds: false
