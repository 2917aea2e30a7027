// Graphs whose edges are rows: reading, motifs, patterns and long cycles in time order.

#include "graph/ledger.hpp"
#include "support/stopwatch.hpp"

namespace bench {
namespace {

/// The same rows, not yet ranked by time.
Multigraph unindexed(const Multigraph& graph) {
  auto parts = parts_of(graph);
  parts.prepared = std::make_shared<cg::detail::PreparedIndex<Exec::memory_space>>();
  return Multigraph(std::move(parts));
}

/// SNAP orders equal times as its sort leaves them, so where there are any its counts may differ by `slack`.
Work motif_work(const std::string& file, double slack, int runs, const std::optional<std::filesystem::path>& snap) {
  const auto count = [=] {
    return cg::count_temporal_motifs(Exec(), cg::read_multigraph(Exec(), file, {.time = "3"}), {Ledger::window, true});
  };
  const auto ours = std::make_shared<std::vector<cg::Motif>>();
  const auto agrees_with_search = [=] {
    const cg::Motif& cycle = ours->at(9);
    return cg::count(Exec(), cg::read_multigraph(Exec(), file, {.time = "3"}), {cycle.pattern, Ledger::window, true}) ==
           cycle.count;
  };
  Work work{1, [] {}, {timed("cobble", runs, [=] { *ours = count(); }, agrees_with_search)}};
  if (!snap) return work;
  const std::string counts = (scratch_folder() / "motifs.txt").string();
  const std::string arguments = cobble::detail::join("-i:'", file, "' -o:'", counts, "' -nt:1 -delta:", Ledger::window);
  const auto agrees = [=] {
    std::ifstream in(counts);
    const std::vector<cg::Motif> motifs = count();
    return std::all_of(motifs.begin(), motifs.end(), [&](const cg::Motif& motif) {
      double theirs = -1;
      in >> theirs;
      return std::abs(theirs - static_cast<double>(motif.count)) <= slack * theirs;
    });
  };
  work.contenders.push_back(timed("SNAP", runs, [=] { run_program(*snap, arguments); }, agrees));
  return work;
}

/// Depth first through each vertex's later rows, found by a binary search.
class PlainCycles {
public:
  PlainCycles(const Multigraph& graph, int size) : out_(static_cast<std::size_t>(graph.vertices())), size_(size) {
    const cg::Column times = graph.column("time");
    for (Index row = 0; row < graph.rows(); ++row)
      rows_from(graph.sources()(row)).emplace_back(times.key(row), graph.targets()(row));
    for (auto& rows : out_) std::sort(rows.begin(), rows.end());
    for (int v = 0; v < graph.vertices(); ++v) {
      path_.assign(1, v);
      extend(std::numeric_limits<std::int64_t>::min());
    }
  }

  Index found = 0;

private:
  using Rows = std::vector<std::pair<std::int64_t, int>>;

  Rows& rows_from(int v) { return out_[static_cast<std::size_t>(v)]; }

  void extend(std::int64_t after) { // NOLINT(misc-no-recursion)
    const Rows& rows = rows_from(path_.back());
    for (auto row =
             std::partition_point(rows.begin(), rows.end(), [&](const auto& each) { return each.first <= after; });
         row != rows.end(); ++row) {
      if (std::ssize(path_) == size_) {
        found += row->second == path_[0] ? 1 : 0;
      } else if (std::find(path_.begin(), path_.end(), row->second) == path_.end()) {
        path_.push_back(row->second);
        extend(row->first);
        path_.pop_back();
      }
    }
  }

  std::vector<Rows> out_;
  int size_;
  std::vector<int> path_;
};

Work cycle_work(int size, Index known) {
  const Multigraph graph = cg::read_multigraph(Exec(), data_file("amlsim/transactions.csv"), {.time = "time"});
  const cg::Pattern cycle = cobble::detail::join("directed-", size, "-cycle");
  const auto found = std::make_shared<cg::Count>();
  const auto is_right = [=] { return *found == known; };
  Work work{
      1, [=] { *found = 0; }, {{"cobble", [=] { *found = cg::count(Exec(), unindexed(graph), cycle); }, is_right}}};
  if (!on_gpu)
    work.contenders.push_back(timed("backtracking", 1, [=] { *found = PlainCycles(graph, size).found; }, is_right));
  return work;
}

/// Everest's script takes a query whose files are named from its own folders, and prints a count and microseconds.
Contender everest(const std::filesystem::path& script, const cg::Pattern& pattern, Index rows, cg::Count expected) {
  namespace fs = std::filesystem;
  const fs::path graph = scratch_folder() / "everest.txt";
  if (!fs::exists(graph)) fs::rename(Ledger{rows}.as_numbers(false), graph);
  std::ofstream motif(scratch_folder() / "motif.txt");
  int time = 0;
  for (const cg::PatternEdge& edge : pattern.edges())
    motif << edge.from + 1 << ' ' << edge.to + 1 << ' ' << ++time << '\n';
  const fs::path inputs = script.parent_path() / "../inputs";
  const fs::path query = scratch_folder() / "query.yaml";
  std::ofstream(query) << "pattern: " << fs::relative(scratch_folder() / "motif.txt", inputs / "motifs").string()
                       << "\ngraph: " << fs::relative(graph, inputs / "graphs").string()
                       << "\nconstraints:\n  delta: " << Ledger::window << "\noptions:\n  gpu: 1\n";
  const std::string arguments =
      cobble::detail::join("-C '", script.parent_path().string(), "' '", script.string(), "' '", query.string(), '\'');
  const std::string answer = expected.to_string() + ',';
  const auto last = std::make_shared<Finished>();
  return {"Everest", [=] { *last = run_program("env", arguments); }, [=] { return last->output.starts_with(answer); },
          0, [=] { return last->number_after(answer) / 1e6; }};
}

/// A count that looks up or adds up its last rows must agree with one that visits them.
Work pattern_work(const char* pattern, Index rows, const std::optional<std::filesystem::path>& peer_script) {
  const Multigraph graph = Ledger{rows}.graph();
  const cg::Query query{pattern, Ledger::window};
  const cg::Count visited =
      cg::count(Exec(), graph,
                {.pattern = pattern,
                 .within = Ledger::window,
                 .where = {cobble::detail::join('e', query.pattern.edges().size() - 1, ".time >= 0")}});
  const auto found = std::make_shared<cg::Count>();
  const auto is_right = [=] { return *found == visited && visited > 0; };
  const int runs = on_gpu ? 7 : 1;
  Work work{1,
            [=] { *found = 0; },
            {timed(
                 "cobble", runs, [=] { *found = cg::count(Exec(), graph, query); }, is_right),
             timed("with indexing", runs, [=] { *found = cg::count(Exec(), unindexed(graph), query); }, is_right)}};
  if (peer_script) work.contenders.push_back(everest(*peer_script, query.pattern, rows, visited));
  return work;
}

constexpr const char* pandas_program = R"(
import sys, time, pandas
start = time.perf_counter()
table = pandas.read_csv(sys.argv[1], parse_dates=["time"], date_format="%Y-%m-%d %H:%M:%S")
seconds = time.perf_counter() - start
print("rows", len(table) if table["time"].dtype.kind == "M" else 0)
print("runtime =", seconds)
)";

Work reading_work(Index rows, const char* python) {
  const std::string file = Ledger{rows}.as_csv();
  const auto read = std::make_shared<Index>();
  Work work{1,
            [=] { *read = 0; },
            {timed(
                "cobble", 3,
                [=] { *read = cg::read_multigraph(Exec(), file, {.time = "time", .columns = {"amount"}}).rows(); },
                [=] { return *read == rows; })}};
  if (python != nullptr)
    work.contenders.push_back(
        peer("pandas", python, cobble::detail::join("-c '", pandas_program, "' '", file, '\''), {rows}));
  return work;
}

} // namespace

void add_multigraph_rows() {
  using Names = std::vector<std::string>;
  const bool has_data = is_available("amlsim");
  const auto snap = on_gpu ? std::nullopt : find_peer("COBBLE_SNAP_DIR", "temporalmotifsmain");
  const auto add = [](const char* family, const std::string& label, const Names& peers,
                      const std::function<Work()>& make) { add_row(family, label, "ms", peers, make, Portable::no); };
  const Names motif_peers = snap ? Names{"SNAP"} : Names{};
  if (has_data)
    add("rows: the 36 motifs, from the file", "CollegeMsg", motif_peers,
        [=] { return motif_work(data_file("CollegeMsg.txt").string(), 0.01, 5, snap); });
  add("rows: the 36 motifs, from the file", "10^7 generated rows", motif_peers,
      [=] { return motif_work(Ledger{10'000'000}.as_numbers(), 0, 1, snap); });
  for (const auto& known : {std::pair(6, 2561), std::pair(8, 5845)})
    if (has_data)
      add("rows: cycles in time order, with indexing", cobble::detail::join(known.first, "-cycles in amlsim"),
          on_gpu ? Names{} : Names{"backtracking"}, [=] { return cycle_work(known.first, known.second); });
  const auto script = on_gpu ? find_peer("COBBLE_EVEREST_DIR", "process-single-query.sh") : std::nullopt;
  for (const char* pattern : {"0>1,1>2,2>0", "0>1,1>2,2>3", "0>1,0>2,1>3,2>3", "0>1,1>2,2>3,3>0", "0>1,2>1,2>3,4>3",
                              "0>1,1>2,2>0,0>3,3>2", "0>1,1>2,2>3,3>4,4>0"})
    add("rows: patterns in 5 * 10^7 generated rows", cobble::detail::join('`', pattern, '`'),
        script ? Names{"with indexing", "Everest"} : Names{"with indexing"},
        [=] { return pattern_work(pattern, 50'000'000, script); });
  const char* const python = std::getenv("COBBLE_PANDAS_PYTHON");
  if (!on_gpu)
    add("rows: reading", "10^7 rows with dates, amounts and text ids", python != nullptr ? Names{"pandas"} : Names{},
        [=] { return reading_work(10'000'000, python); });
}

} // namespace bench
