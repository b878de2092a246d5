cadastre_test(api cadastre_api)
