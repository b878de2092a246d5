cadastre_test(store cadastre_store PkgConfig::store_engines)
