#pragma once

#include <concepts>
#include <map>
#include <memory>
#include <string>

namespace flow::kafka {

class Cluster;

/// Where a cluster is, and how to talk to it.
struct Brokers {
  Brokers(std::string servers) : servers(std::move(servers)) {}
  Brokers(const char* servers) : servers(servers) {}
  /// For tests.
  template <std::derived_from<Cluster> Model>
  Brokers(std::shared_ptr<Model> model) : model(std::move(model)) {}

  /// Sets a property of librdkafka's, such as `security.protocol`. Of the Java client's own, it translates
  /// `max.request.size`, and a `sasl.jaas.config` with a user name and a password.
  [[nodiscard]] Brokers with(const std::string& name, std::string value) const;
  /// Sets those in a file, which has a `name=value` on each line. It keeps passwords out of scripts and commands.
  [[nodiscard]] Brokers with_file(const std::string& path) const;

  /// Connects to nothing yet.
  std::shared_ptr<Cluster> cluster() const;

  /// `host:port`, or several with commas between.
  std::string servers;
  std::map<std::string, std::string> properties;
  std::shared_ptr<Cluster> model;
};

}  // namespace flow::kafka
