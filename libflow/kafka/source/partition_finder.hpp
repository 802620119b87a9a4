#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libflow/kafka/source/source_settings.hpp"

namespace flow::kafka {

/// What is left to read of a partition.
struct PartitionSplit {
  Partition partition;
  std::int64_t next = 0;
  std::optional<std::int64_t> end;
};
BOOST_DESCRIBE_STRUCT(PartitionSplit, (), (partition, next, end))

bool reads_topic(const SourceSettings& settings, const std::string& topic);

/// The partitions that are there at the first start begin where the settings say. Later ones are read whole.
class PartitionFinder final : public SplitFinder {
 public:
  /// Keeps references to `settings` and `context`.
  PartitionFinder(const SourceSettings& settings, Cluster& cluster, const OperatorContext& context,
                  const Bytes& memory);

  std::vector<Bytes> look() override;
  Bytes memory() const override;

 private:
  using Counts = std::map<std::string, std::int32_t>;

  std::vector<Bytes> first_look();
  void check_given(const Offsets& offsets, std::string_view purpose, const Counts& topics) const;
  std::vector<Bytes> take_new(const Counts& topics, const Offsets& start);
  /// `otherwise` is `Consumer::earliest` or `latest`, for the partitions of which the offsets say nothing. If it
  /// is empty, they are an error.
  std::vector<std::int64_t> resolve(const Offsets& offsets, const std::vector<Partition>& partitions,
                                    std::optional<std::int64_t> otherwise);

  const SourceSettings& settings_;
  const OperatorContext& context_;
  std::string address_;
  std::unique_ptr<Consumer> consumer_;
  /// Empty before the first look.
  std::optional<Counts> known_;
};

}  // namespace flow::kafka
