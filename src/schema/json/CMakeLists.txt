pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET GLOBAL libpcre2-8)
cadastre_library(json cadastre_schema cadastre_base Boost::url PkgConfig::PCRE2)
