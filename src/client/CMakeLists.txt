find_package(CURL REQUIRED)

cadastre_library(client cadastre_base cadastre_schema CURL::libcurl)
