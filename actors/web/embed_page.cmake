# usage: cmake -DOUTPUT=FILE.cpp -P embed_page.cmake
# Joins the page's style sheets, and its modules, and writes them as C++ strings.
# The modules become one by dropping their imports. So an import renames nothing, and no two declare the same name.

cmake_minimum_required(VERSION 4.4)
set(page ${CMAKE_CURRENT_LIST_DIR}/page)

# Appends it to `script` once, after those that it imports.
function(add_module module)
  if(NOT module IN_LIST added)
    list(APPEND added ${module})
    file(READ ${page}/${module} text)
    string(REGEX MATCHALL "\nimport [^;]*" imports "${text}")
    list(TRANSFORM imports REPLACE ".*'\\./(.*)'" "\\1")
    foreach(imported IN LISTS imports)
      add_module(${imported})
    endforeach()
    string(REGEX REPLACE "\nimport [^;]*;" "" text "${text}")
    string(APPEND script "\n${text}")
  endif()
  return(PROPAGATE added script)
endfunction()

add_module(main.js)
file(READ ${page}/index.html markup)
file(GLOB sheets ${page}/*.css)
foreach(sheet IN LISTS sheets)
  file(READ ${sheet} text)
  string(APPEND style "\n${text}")
endforeach()

file(WRITE ${OUTPUT} "#include \"actors/web/page.hpp\"\n")
foreach(part IN ITEMS markup style script)
  file(APPEND ${OUTPUT} "constinit const std::string_view flow::page_${part} = R\"embedded(${${part}})embedded\";\n")
endforeach()
