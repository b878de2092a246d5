# cadastre_embed(TARGET SYMBOL FILE) links FILE's bytes into TARGET. C++ reaches them as
# `std::string_view cadastre::embedded::SYMBOL()`, which it declares itself.
function(cadastre_embed target symbol file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${symbol}.cc)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [=[
#include <string_view>
asm(".pushsection .rodata\n"
    "embedded_@symbol@_begin: .incbin \"@file@\"\n"
    "embedded_@symbol@_end:\n"
    ".popsection");
extern "C" const char embedded_@symbol@_begin[], embedded_@symbol@_end[];
namespace cadastre::embedded {
std::string_view @symbol@() { return {embedded_@symbol@_begin, embedded_@symbol@_end}; }
}
]=])
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file})
  target_sources(${target} PRIVATE ${source})
endfunction()
