cadastre_library(registry cadastre_avro cadastre_json cadastre_protobuf cadastre_schema
  cadastre_base spdlog::spdlog)
