omnishadow_test(spec omnishadow_spec)
