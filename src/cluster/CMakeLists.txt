find_package(CURL REQUIRED)

cadastre_library(cluster cadastre_base cadastre_http CURL::libcurl)
