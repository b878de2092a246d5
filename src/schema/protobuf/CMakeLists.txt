find_package(Protobuf REQUIRED GLOBAL)

cadastre_library(protobuf cadastre_schema cadastre_base Boost::headers protobuf::libprotobuf)
