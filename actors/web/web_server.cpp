#include "actors/web/web_server.hpp"

#include <fcntl.h>
#include <list>
#include <thread>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <fmt/core.h>

namespace flow {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

constexpr std::size_t handler_threads = 4;

HttpRequest from_beast(http::request<http::string_body> message) {
  HttpRequest request{message.method_string(), message.target(), {}, std::move(message.body())};
  for (const auto& field : message)
    request.headers[boost::to_lower_copy(std::string(field.name_string()), std::locale::classic())] = field.value();
  return request;
}

http::response<http::string_body> to_beast(HttpResponse response) {
  http::response<http::string_body> message(static_cast<http::status>(response.status), 11, std::move(response.body));
  message.set(http::field::content_type, response.content_type);
  message.set(http::field::cache_control, "no-store");
  message.set(
      "Content-Security-Policy",
      "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " + response.allowed_sources);
  message.set("Cross-Origin-Opener-Policy", "same-origin");
  message.set("Cross-Origin-Resource-Policy", "same-origin");
  // The page's address holds the token.
  message.set("Referrer-Policy", "no-referrer");
  message.set("X-Content-Type-Options", "nosniff");
  message.set("X-Frame-Options", "DENY");
  if (response.status == HttpStatus::unauthorized) message.set(http::field::www_authenticate, "Bearer");
  message.keep_alive(false);
  message.prepare_payload();
  return message;
}

HttpResponse answer_unreadable(error_code failure) {
  const auto too_large = [](HttpStatus status, std::string_view part) {
    return error_response(status,
                          fmt::format("A request's {} may have {} KiB.", part, WebServer::max_request_bytes >> 10));
  };
  if (failure == http::error::header_limit) return too_large(HttpStatus::headers_too_large, "headers");
  if (failure == http::error::body_limit) return too_large(HttpStatus::payload_too_large, "body");
  return error_response(HttpStatus::bad_request, "The request is not HTTP.");
}

HttpResponse answer(const WebServer::Handler& handler, const HttpRequest& request) try {
  return handler(request);
} catch (const HttpError& error) {
  return error_response(error.status(), error.what());
} catch (const Outage& outage) {
  return error_response(HttpStatus::unavailable, outage.what());
} catch (const std::exception& error) {
  return error_response(HttpStatus::internal_error, error.what());
}

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  explicit Connection(tcp::socket socket) : socket_(std::move(socket)), deadline_(socket_.get_executor()) {
    parser_.header_limit(WebServer::max_request_bytes);
    parser_.body_limit(WebServer::max_request_bytes);
  }

  void serve(const WebServer::Handler& handler, asio::thread_pool& handlers) {
    close_after(WebServer::longest_request);
    http::async_read(socket_, buffer_, parser_, [&, self = shared_from_this()](error_code failure, std::size_t) {
      if (failure) return self->send(answer_unreadable(failure));
      self->awaits_answer_ = true;
      self->close_after(WebServer::longest_response);
      asio::post(handlers, [&handler, self, request = from_beast(self->parser_.release())]() mutable {
        const auto executor = self->socket_.get_executor();
        asio::post(executor, [response = answer(handler, request), self = std::move(self)]() mutable {
          self->send(std::move(response));
        });
      });
    });
  }

  bool awaits_answer() const { return awaits_answer_; }

  void close() {
    error_code ignored;
    std::ignore = socket_.close(ignored);
  }

 private:
  void close_after(std::chrono::seconds time) {
    deadline_.expires_after(time);
    deadline_.async_wait([weak = weak_from_this()](error_code canceled) {
      if (const auto self = weak.lock(); self && !canceled) self->close();
    });
  }

  void send(HttpResponse response) {
    response_ = to_beast(std::move(response));
    http::async_write(socket_, response_, [self = shared_from_this()](error_code failure, std::size_t) {
      std::ignore = self->socket_.shutdown(tcp::socket::shutdown_send, failure);
      if (!std::exchange(self->awaits_answer_, false)) self->discard_the_rest();
    });
  }

  /// To close with input unread would reset the connection, and the client might never see why it was refused.
  void discard_the_rest() {
    buffer_.clear();
    socket_.async_read_some(buffer_.prepare(WebServer::max_request_bytes),
                            [self = shared_from_this()](error_code failure, std::size_t) {
                              if (!failure) self->discard_the_rest();
                            });
  }

  tcp::socket socket_;
  asio::steady_timer deadline_;
  boost::beast::flat_buffer buffer_{std::size_t{2} * WebServer::max_request_bytes};
  http::request_parser<http::string_body> parser_;
  http::response<http::string_body> response_;
  bool awaits_answer_ = false;
};

}  // namespace

class WebServer::Listener {
 public:
  Listener() = default;
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() { context_.stop(); }

  error_code listen(std::uint16_t port, const std::function<void(std::uint16_t)>& announce) {
    acceptor_ = tcp::acceptor(context_, tcp::v4());
    ::fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);
    acceptor_.set_option(asio::socket_base::reuse_address(true));
    error_code failure;
    if (acceptor_.bind({asio::ip::address_v4::loopback(), port}, failure)) return failure;
    announce(acceptor_.local_endpoint().port());
    return acceptor_.listen(asio::socket_base::max_listen_connections, failure);
  }

  void serve(Handler handler) {
    handler_ = std::move(handler);
    accept();
    thread_ = std::jthread([this] { context_.run(); });
  }

 private:
  void accept() {
    acceptor_.async_accept([this](error_code failure, tcp::socket socket) {
      if (failure) return accept_later();
      make_room();
      const auto connection = std::make_shared<Connection>(std::move(socket));
      open_.push_back(connection);
      connection->serve(handler_, handlers_);
      accept();
    });
  }

  /// The process may be out of descriptors, and then each try fails at once.
  void accept_later() {
    pause_.expires_after(std::chrono::milliseconds(100));
    pause_.async_wait([this](error_code) { accept(); });
  }

  /// Closes the oldest that has not sent its request, or if all have, the oldest.
  void make_room() {
    open_.remove_if(std::mem_fn(&std::weak_ptr<Connection>::expired));
    if (open_.size() < max_connections) return;
    auto oldest = std::ranges::find_if(open_, [](const auto& each) { return !each.lock()->awaits_answer(); });
    if (oldest == open_.end()) oldest = open_.begin();
    oldest->lock()->close();
    open_.erase(oldest);
  }

  Handler handler_;
  asio::io_context context_;
  tcp::acceptor acceptor_{context_};
  asio::steady_timer pause_{context_};
  /// Oldest first. Only `thread_` lets go of a connection.
  std::list<std::weak_ptr<Connection>> open_;
  asio::thread_pool handlers_{handler_threads};
  std::jthread thread_;
};

WebServer::WebServer(std::span<const std::uint16_t> ports, const std::function<void(std::uint16_t)>& announce)
    : listener_(std::make_unique<Listener>()) {
  error_code failure;
  for (const std::uint16_t port : ports) {
    failure = listener_->listen(port, announce);
    if (!failure) return;
  }
  throw Error(fmt::format("the dashboard cannot listen at 127.0.0.1:{}: {}\n  Choose another --web-port.", ports.back(),
                          failure.message()));
}

WebServer::~WebServer() = default;

void WebServer::serve(Handler handler) { listener_->serve(std::move(handler)); }

}  // namespace flow
