#pragma once

// Tells a file's format, and reads it on the host.

#include <cobble/graph/io/csr.hpp>
#include <cobble/graph/io/edge_list.hpp>
#include <cobble/graph/io/labels.hpp>
#include <cobble/graph/io/lg.hpp>
#include <cobble/graph/io/matrix_market.hpp>
#include <cobble/graph/io/metis.hpp>

namespace cobble::graph::detail {

/// Format::detect if the name does not tell.
inline Format format_by_name(const std::string& path) {
  if (csr_stem(path) != path) return Format::csr;
  constexpr std::pair<std::string_view, Format> known[] = {{".mtx", Format::matrix_market},
                                                           {".mm", Format::matrix_market},
                                                           {".graph", Format::metis},
                                                           {".metis", Format::metis},
                                                           {".lg", Format::lg},
                                                           {".csv", Format::csv},
                                                           {".tsv", Format::edge_list},
                                                           {".txt", Format::edge_list},
                                                           {".edges", Format::edge_list},
                                                           {".el", Format::edge_list}};
  const std::string name = lowered(path);
  for (const auto& [ending, format] : known)
    if (name.ends_with(ending)) return format;
  return Format::detect;
}

inline void refuse_column_options(const std::string& name, const ReadOptions& options) {
  if (!options.source.empty() || !options.target.empty())
    fail(reading, name, ": it is no edge list, so it has no source and target columns to choose");
}

inline EdgeList read_text(const TextFile& file, const ReadOptions& options) {
  Format format = options.format;
  if (format == Format::detect)
    format = matrix_market_banner(file) ? Format::matrix_market
             : starts_as_lg(file)       ? Format::lg
                                        : format_by_name(file.name());
  if (format != Format::matrix_market && format != Format::metis && format != Format::lg)
    return EdgeListReader(file, options).read();
  refuse_column_options(file.name(), options);
  if (format == Format::matrix_market) return read_matrix_market(file, options.directed);
  return format == Format::metis ? read_metis(file) : LgReader(file).read();
}

inline bool names_csr(const std::string& path) {
  std::error_code unknown;
  return csr_stem(path) != path || (path != "-" && !std::filesystem::is_regular_file(path, unknown) &&
                                    std::filesystem::exists(join(path, csr_meta), unknown));
}

inline EdgeList read_file(const std::string& path, const ReadOptions& options) {
  if (path == "-" && options.labels == "-")
    fail(reading, "the graph and its labels cannot both come from standard input");
  const bool binary = options.format == Format::csr || (options.format == Format::detect && names_csr(path));
  if (binary) refuse_column_options(path, options);
  EdgeList list = binary ? read_csr(path) : read_text(TextFile(path), options);
  if (!options.labels.empty()) LabelReader(TextFile(options.labels), list).read();
  return list;
}

} // namespace cobble::graph::detail
