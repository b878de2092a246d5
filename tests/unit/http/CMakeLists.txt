cadastre_test(http cadastre_http OpenSSL::SSL)
