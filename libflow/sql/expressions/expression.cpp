#include "libflow/sql/expressions/expression.hpp"

#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "libflow/error.hpp"
#include "libflow/sql/data/row_encoding.hpp"
#include "libflow/sql/expressions/kernel.hpp"

namespace flow::sql {

struct Expression::Node {
  Kind kind = Kind::literal;
  Type type;
  std::string name = {};
  std::uint32_t index = 0;
  Value value = {};
  std::shared_ptr<const Function> function = {};
  std::vector<Expression> arguments = {};

  // Kept, because a part may be shared, and walking the tree could then take exponential time.
  std::size_t hash = 0;
  std::size_t depth = 1;
  std::size_t parts = 1;
  bool constant = false;
  bool deterministic = true;
};

Expression Expression::column(std::uint32_t index, Type type, std::string name) {
  return Expression(std::make_shared<const Node>(
      Node{.kind = Kind::column, .type = std::move(type), .name = std::move(name), .index = index, .hash = index}));
}

Expression Expression::literal(Value value, Type type) {
  std::string bytes;
  encode_value(value, bytes);
  return Expression(std::make_shared<const Node>(Node{
      .type = std::move(type), .value = std::move(value), .hash = std::hash<std::string>()(bytes), .constant = true}));
}

Expression Expression::of(std::shared_ptr<const Function> function, std::vector<Expression> arguments, Type type) {
  Node node{.kind = Kind::call, .type = std::move(type), .name = function->name};
  node.hash = std::hash<std::string>()(node.name);
  node.constant = node.deterministic = function->deterministic;
  for (const Expression& argument : arguments) {
    const Node& part = *argument.node_;
    node.hash = node.hash * 1'000'003 + part.hash;
    node.depth = std::max(node.depth, part.depth + 1);
    node.parts += part.parts;
    node.constant &= part.constant;
    node.deterministic &= part.deterministic;
  }
  if (node.depth > max_depth || node.parts > max_parts) {
    throw Error(fmt::format("the expression is nested more than {} deep, or has more than {} parts\n  Simplify it.",
                            max_depth, max_parts));
  }
  node.function = std::move(function);
  node.arguments = std::move(arguments);
  return Expression(std::make_shared<const Node>(std::move(node)));
}

Expression::Kind Expression::kind() const { return node_->kind; }
const Type& Expression::type() const { return node_->type; }
std::uint32_t Expression::index() const { return node_->index; }
const Value& Expression::value() const { return node_->value; }
const std::string& Expression::name() const { return node_->name; }
const Function& Expression::function() const { return *node_->function; }
const std::vector<Expression>& Expression::arguments() const { return node_->arguments; }
bool Expression::is_constant() const { return node_->constant; }
bool Expression::is_deterministic() const { return node_->deterministic; }
std::size_t Expression::hash() const { return node_->hash; }

Expression Expression::with_arguments(std::vector<Expression> arguments) const {
  return kind() == Kind::call ? of(node_->function, std::move(arguments), type()) : *this;
}

bool operator==(const Expression& left, const Expression& right) {
  if (left.node_ == right.node_) return true;
  if (left.hash() != right.hash() || left.kind() != right.kind() || left.type() != right.type()) return false;
  switch (left.kind()) {
    case Expression::Kind::column: return left.index() == right.index();
    case Expression::Kind::literal: return left.value() == right.value();
    case Expression::Kind::call: break;
  }
  return left.name() == right.name() && left.arguments() == right.arguments();
}

}  // namespace flow::sql
