cadastre_test(base)
