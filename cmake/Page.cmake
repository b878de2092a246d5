# cadastre_embed_page(TARGET) bundles the web page and links it into TARGET. It works on a copy in
# the build folder, so the sources stay as they are.
function(cadastre_embed_page target)
  find_program(NPM npm)
  if(NOT NPM)
    message(FATAL_ERROR "The web page needs npm and Node.js 18 or newer. "
      "Install them, or build without the page: -DCADASTRE_UI=OFF")
  endif()
  set(from ${PROJECT_SOURCE_DIR}/ui)
  set(work ${PROJECT_BINARY_DIR}/ui)
  file(MAKE_DIRECTORY ${work})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${from}/src/*)

  add_custom_command(OUTPUT ${work}/installed
    DEPENDS ${from}/package.json ${from}/package-lock.json
    COMMAND ${CMAKE_COMMAND} -E copy ${from}/package.json ${from}/package-lock.json .
    COMMAND ${NPM} ci --ignore-scripts --no-audit --no-fund --loglevel=error
    COMMAND ${CMAKE_COMMAND} -E touch installed
    WORKING_DIRECTORY ${work} COMMENT "Installing the web page's packages" VERBATIM)
  add_custom_command(OUTPUT ${work}/dist/main.js ${work}/dist/main.css
    DEPENDS ${work}/installed ${from}/tsconfig.json ${sources}
    COMMAND ${CMAKE_COMMAND} -E rm -rf src
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${from}/src src
    COMMAND ${CMAKE_COMMAND} -E copy ${from}/tsconfig.json .
    COMMAND ${NPM} run --silent build
    WORKING_DIRECTORY ${work} COMMENT "Bundling the web page" VERBATIM)

  cadastre_embed(${target} page_html ${from}/src/index.html)
  cadastre_embed(${target} page_icon ${from}/src/icon.svg)
  cadastre_embed(${target} page_script ${work}/dist/main.js)
  cadastre_embed(${target} page_style ${work}/dist/main.css)
endfunction()
