cadastre_library(auth cadastre_base)
