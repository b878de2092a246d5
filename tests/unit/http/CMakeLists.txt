cadastre_test(http cadastre_http OpenSSL::SSL)

# One test uses up the file descriptors, and this check needs two.
if(CADASTRE_SANITIZE STREQUAL address)
  target_compile_options(cadastre_http PRIVATE -fno-sanitize=vptr)
  target_compile_options(http_test PRIVATE -fno-sanitize=vptr)
endif()
