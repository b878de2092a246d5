cadastre_test(client cadastre_client)
