#include "actors/web/web_server.hpp"

#include <list>
#include <openssl/crypto.h>
#include <thread>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <fmt/format.h>

#include "actors/transport/cluster_key.hpp"
#include "libflow/error.hpp"

namespace flow {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using boost::system::error_code;
using Request = http::request<http::empty_body>;
using Response = http::response<http::string_body>;

struct Connection {
  explicit Connection(asio::ip::tcp::socket accepted)
      : socket(std::move(accepted)), deadline(socket.get_executor(), WebServer::longest_request) {
    parser.header_limit(WebServer::max_request_bytes);
  }

  asio::ip::tcp::socket socket;
  asio::steady_timer deadline;
  boost::beast::flat_buffer buffer;
  http::request_parser<http::empty_body> parser;
  Response response;
};

Response respond(http::status status, std::string json) {
  Response response(status, 11, std::move(json));
  response.set(http::field::content_type, "application/json");
  response.set(http::field::cache_control, "no-store");
  response.set("X-Content-Type-Options", "nosniff");
  response.keep_alive(false);
  response.prepare_payload();
  return response;
}

/// `why` is flow's own text, which needs no escaping.
Response refuse(http::status status, std::string_view why) {
  return respond(status, fmt::format(R"({{"errors":["{}"]}})", why));
}

std::string_view token_in(const Request& request) {
  constexpr std::string_view bearer = "Bearer ";
  constexpr std::string_view parameter = "token=";
  if (const std::string_view header = request[http::field::authorization]; header.starts_with(bearer))
    return header.substr(bearer.size());
  const std::string_view target = request.target();
  const std::size_t at = target.find(parameter, target.find('?'));
  return at == std::string_view::npos ? "" : target.substr(0, target.find('&', at)).substr(at + parameter.size());
}

}  // namespace

class WebServer::Listener {
 public:
  Listener(std::uint16_t port, Pages pages, const std::function<void(const std::string&)>& announce)
      : pages_(std::move(pages)) {
    acceptor_.set_option(asio::socket_base::reuse_address(true));
    error_code failure;
    if (acceptor_.bind({asio::ip::address_v4::loopback(), port}, failure))
      throw Error(
          fmt::format("cannot listen at 127.0.0.1:{}: {}\n  Choose another --web-port.", port, failure.message()));
    announce(fmt::format("http://127.0.0.1:{}/?token={}", acceptor_.local_endpoint().port(), token_));
    acceptor_.listen();
    accept();
    thread_ = std::jthread([this] { context_.run(); });
  }

  void stop() { context_.stop(); }

 private:
  void accept() {
    acceptor_.async_accept([this](error_code failure, asio::ip::tcp::socket socket) {
      if (!failure) serve(std::make_shared<Connection>(std::move(socket)));
      accept();
    });
  }

  void serve(const std::shared_ptr<Connection>& connection) {
    open_.remove_if(std::mem_fn(&std::weak_ptr<Connection>::expired));
    if (open_.size() >= max_connections) {
      close(open_.front());
      open_.pop_front();
    }
    open_.push_back(connection);
    connection->deadline.async_wait([weak = std::weak_ptr(connection)](error_code) { close(weak); });
    http::async_read(
        connection->socket, connection->buffer, connection->parser,
        [this, connection](error_code failure, std::size_t) {
          connection->response = failure ? refuse(http::status::bad_request, "The request is too large, or not HTTP.")
                                         : answer(connection->parser.get());
          http::async_write(connection->socket, connection->response, [connection](error_code, std::size_t) {});
        });
  }

  static void close(const std::weak_ptr<Connection>& connection) {
    if (const auto open = connection.lock()) open->socket.close();
  }

  Response answer(const Request& request) const {
    const std::string_view token = token_in(request);
    if (token.size() != token_.size() || CRYPTO_memcmp(token.data(), token_.data(), token.size()) != 0)
      return refuse(http::status::unauthorized, "Use the link with the token that was printed at the start.");
    const std::string_view origin = request[http::field::origin];
    if (!origin.empty() && origin != "http://" + std::string(request[http::field::host]))
      return refuse(http::status::forbidden, "Pages of other sites have no access.");
    if (request.method() != http::verb::get) return refuse(http::status::method_not_allowed, "Only GET is served.");
    try {
      const std::string_view target = request.target();
      std::optional<std::string> json = pages_(target.substr(0, target.find('?')));
      return json ? respond(http::status::ok, std::move(*json)) : refuse(http::status::not_found, "Not found.");
    } catch (const Error&) {
      return refuse(http::status::service_unavailable, "The JobManager does not answer.");
    }
  }

  Pages pages_;
  std::string token_ = make_secret();
  asio::io_context context_;
  asio::ip::tcp::acceptor acceptor_{context_, asio::ip::tcp::v4()};
  /// Oldest first.
  std::list<std::weak_ptr<Connection>> open_;
  std::jthread thread_;
};

WebServer::WebServer(std::uint16_t port, Pages pages, const std::function<void(const std::string&)>& announce)
    : listener_(std::make_unique<Listener>(port, std::move(pages), announce)) {}

WebServer::~WebServer() { listener_->stop(); }

}  // namespace flow
