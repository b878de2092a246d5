cadastre_library(serde cadastre_client cadastre_avro cadastre_json cadastre_protobuf cadastre_schema
                     cadastre_base Boost::headers protobuf::libprotobuf)
