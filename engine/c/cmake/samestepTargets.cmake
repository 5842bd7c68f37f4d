if(TARGET samestep::static)
  return()
endif()

add_library(samestep::static STATIC IMPORTED GLOBAL)
set_target_properties(samestep::static PROPERTIES
  IMPORTED_LOCATION "${SAMESTEP_LIBRARY_DIR}/libsamestep.a"
  INTERFACE_INCLUDE_DIRECTORIES "${SAMESTEP_INCLUDE_DIR}"
  INTERFACE_LINK_LIBRARIES "${SAMESTEP_SYSTEM_LIBRARIES}")

add_library(samestep::shared SHARED IMPORTED GLOBAL)
set_target_properties(samestep::shared PROPERTIES
  IMPORTED_LOCATION "${SAMESTEP_LIBRARY_DIR}/libsamestep.so"
  IMPORTED_NO_SONAME TRUE
  INTERFACE_INCLUDE_DIRECTORIES "${SAMESTEP_INCLUDE_DIR}")
