# shellcheck shell=bash disable=SC2016
# Sourced by the scripts that compile the package. With equal flags and locale, ccache lets them
# and all checkouts share their object files. make expands the quoted parts.
export PATH=/usr/lib/ccache:$PATH CCACHE_NOHASHDIR=1 LANG=${LANG:-C.UTF-8}
export MAKEFLAGS=${MAKEFLAGS:--j$(getconf _NPROCESSORS_ONLN)}
export TRACK_HEADERS='-MMD -MP -MF $(@:.o=.deps)'

# tools/lint reads the warnings. Rcpp's generated file and other packages' headers are exempt.
export WARNING_FLAGS='$(if $(filter-out RcppExports.o,$@),-Wall -Wextra) $(CLINK_CPPFLAGS:-I%=-isystem%)'
