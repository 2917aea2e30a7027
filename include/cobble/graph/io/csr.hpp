#pragma once

// G2Miner's binary form: NAME.meta.txt, and the little-endian arrays NAME.vertex.bin, NAME.edge.bin and, if
// there are labels, NAME.vlabel.bin.

#include <cobble/graph/io/options.hpp>
#include <cobble/graph/io/words.hpp>

#include <bit>

namespace cobble::graph::detail {

inline constexpr std::string_view csr_meta = ".meta.txt";
inline constexpr std::string_view csr_offsets = ".vertex.bin";
inline constexpr std::string_view csr_columns = ".edge.bin";
inline constexpr std::string_view csr_labels = ".vlabel.bin";

/// NAME, from the path of any of its files or from NAME itself.
inline std::string csr_stem(const std::string& path) {
  for (const std::string_view ending : {csr_meta, csr_offsets, csr_columns, csr_labels})
    if (path.ends_with(ending)) return path.substr(0, path.size() - ending.size());
  return path;
}

inline void check_csr_is_possible(const char* call, const std::string& path) {
  if (path == "-") fail(call, "the binary form is several files, so it cannot use a standard stream");
  if (std::endian::native != std::endian::little) fail(call, "the binary form needs a little-endian host");
}

struct CsrMeta {
  explicit CsrMeta(const TextFile& file) {
    Lines lines = file.lines();
    Line line;
    std::optional<Words> words;
    const auto next = [&](const char* what, std::uint64_t least, std::uint64_t most) {
      if (!words || words->empty()) {
        if (!next_content(lines, line)) file.refuse("it ends before the ", what);
        words.emplace(file, line);
      }
      return words->number(what, least, most);
    };
    constexpr std::uint64_t any = std::uint64_t{1} << 60;
    vertices = next("number of vertices", 0, most_vertices);
    entries = next("number of directed edges", 0, any);
    next("size of a vertex id", 4, 4);
    next("size of an offset", 8, 8);
    next("size of a vertex label", 1, 1);
    next("size of an edge label", 0, any);
    next("largest degree", 0, any);
    next("number of features", 0, any);
    labelled = next("number of vertex labels", 0, any) > 0;
    next("number of edge labels", 0, any);
  }

  std::uint64_t vertices;
  std::uint64_t entries;
  bool labelled;
};

/// A file of `count` values. Its size is checked first, so that the meta file alone cannot claim memory.
template <class T> class ArrayFile {
public:
  ArrayFile(std::string path, std::uint64_t count) : path_(std::move(path)) {
    std::error_code error;
    const std::uintmax_t bytes = std::filesystem::file_size(path_, error);
    if (error) fail(reading, "cannot open '", path_, "': ", error.message());
    if (bytes != count * sizeof(T))
      fail(reading, path_, ": it has ", bytes, " bytes, but the meta file promises ", count, " values of ", sizeof(T));
    file_.reset(std::fopen(path_.c_str(), "rb"));
    if (!file_) fail(reading, "cannot open '", path_, "': ", last_system_error());
  }

  void read_next(std::span<T> values) const {
    if (!values.empty() && std::fread(values.data(), sizeof(T), values.size(), file_.get()) != values.size())
      fail(reading, "cannot read '", path_, "': ", last_system_error());
  }

private:
  std::string path_;
  OpenFile file_;
};

template <class T> std::vector<T> read_array(const std::string& path, std::uint64_t count) {
  const ArrayFile<T> file(path, count);
  std::vector<T> values(count);
  file.read_next(values);
  return values;
}

inline void check_row_offsets(const std::string& stem, const std::vector<Index>& offsets, Index entries) {
  if (offsets.front() != 0 || offsets.back() != entries)
    fail(reading, stem, csr_offsets, ": the offsets run from ", offsets.front(), " to ", offsets.back(),
         ", not from 0 to ", entries);
  if (const auto fall = std::is_sorted_until(offsets.begin(), offsets.end()); fall != offsets.end())
    fail(reading, stem, csr_offsets, ": offset ", fall - offsets.begin(), " is less than the one before it");
}

/// `columns` are the file's from entry `first` on.
inline void check_columns(const std::string& stem, std::span<const Vertex> columns, Index first, Index vertices) {
  const auto is_outside = [&](Vertex column) {
    return static_cast<std::uint32_t>(column) >= static_cast<std::uint32_t>(vertices);
  };
  if (std::count_if(columns.begin(), columns.end(), is_outside) == 0) return; // Unlike a search, this vectorises.
  const auto bad = std::find_if(columns.begin(), columns.end(), is_outside);
  fail(reading, stem, csr_columns, ": entry ", first + (bad - columns.begin()), " is ", *bad, ", but there are ",
       vertices, " vertices");
}

inline EdgeList read_csr(const std::string& path) {
  check_csr_is_possible(reading, path);
  const std::string stem = csr_stem(path);
  const CsrMeta meta{TextFile(join(stem, csr_meta))};
  EdgeList list;
  list.vertices = static_cast<Index>(meta.vertices);
  list.offsets = read_array<Index>(join(stem, csr_offsets), meta.vertices + 1);
  const auto columns = std::make_shared<const ArrayFile<Vertex>>(join(stem, csr_columns), meta.entries);
  check_row_offsets(stem, list.offsets, static_cast<Index>(meta.entries));
  list.read_columns = [stem, columns, vertices = list.vertices](Index first, std::span<Vertex> part) {
    columns->read_next(part);
    check_columns(stem, part, first, vertices);
  };
  if (std::error_code unknown; meta.labelled && !std::filesystem::exists(join(stem, csr_labels), unknown)) {
    list.notes.push_back(join("the meta file declares labels, but there is no ", stem, csr_labels));
  } else if (meta.labelled) {
    const auto labels = read_array<std::uint8_t>(join(stem, csr_labels), meta.vertices);
    list.labels.assign(labels.begin(), labels.end());
  }
  return list;
}

} // namespace cobble::graph::detail
