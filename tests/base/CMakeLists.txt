omnishadow_test(base omnishadow_base)
