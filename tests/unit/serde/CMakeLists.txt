cadastre_test(serde cadastre_serde cadastre_client protobuf::libprotobuf)
