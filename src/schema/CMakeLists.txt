cadastre_library(schema cadastre_base)
add_subdirectory(avro)
add_subdirectory(json)
add_subdirectory(protobuf)
