#include "actors/transport/tls.hpp"

#include <algorithm>
#include <csignal>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>

namespace flow {
namespace {

constexpr std::array<unsigned char, 5> identity{"flow"};

unsigned give_key(SSL* ssl, unsigned char* out) {
  const auto& key = *static_cast<const ClusterKey*>(SSL_CTX_get_app_data(SSL_get_SSL_CTX(ssl)));
  std::ranges::copy(key, out);
  return key.size();
}

}  // namespace

TlsContext::TlsContext(const ClusterKey& key) : key_(key), context_(SSL_CTX_new(TLS_method()), SSL_CTX_free) {
  // OpenSSL writes with write(2), which would end the process if the peer has gone.
  std::signal(SIGPIPE, SIG_IGN);
  SSL_CTX* context = context_.get();
  if (context == nullptr) throw Error("OpenSSL cannot be set up");
  SSL_CTX_set_app_data(context, &key_);
  SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION);
  SSL_CTX_set_ciphersuites(context, "TLS_AES_128_GCM_SHA256");
  SSL_CTX_set_num_tickets(context, 0);
  // No authority is trusted, so a peer that offers a certificate in place of the key is refused.
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  SSL_CTX_set_psk_server_callback(
      context, [](SSL* ssl, const char*, unsigned char* out, unsigned) { return give_key(ssl, out); });
  SSL_CTX_set_psk_client_callback(context,
                                  [](SSL* ssl, const char*, char* name, unsigned, unsigned char* out, unsigned) {
                                    std::ranges::copy(identity, name);
                                    return give_key(ssl, out);
                                  });
}

TlsSocket TlsContext::wrap(Descriptor socket, Side side) const {
  SSL* ssl = SSL_new(context_.get());
  if (ssl == nullptr) throw std::bad_alloc();
  SSL_set_fd(ssl, socket.get());
  if (side == Side::accepts) {
    SSL_set_session_id_context(ssl, identity.data(), identity.size());
    SSL_set_accept_state(ssl);
  } else {
    SSL_set_connect_state(ssl);
  }
  return {ssl, std::move(socket)};
}

TlsSocket::TlsSocket(ssl_st* ssl, Descriptor socket) : socket_(std::move(socket)), ssl_(ssl, SSL_free) {}

// Each call first clears OpenSSL's error queue. That belongs to the thread, so one peer's failure would end the others.

TlsSocket::Handshake TlsSocket::shake_hands() {
  ERR_clear_error();
  switch (SSL_get_error(ssl_.get(), SSL_do_handshake(ssl_.get()))) {
    case SSL_ERROR_NONE: return Handshake::done;
    case SSL_ERROR_WANT_READ: return Handshake::wants_to_read;
    case SSL_ERROR_WANT_WRITE: return Handshake::wants_to_write;
    case SSL_ERROR_SSL:
      return ERR_GET_REASON(ERR_peek_error()) == SSL_R_UNEXPECTED_EOF_WHILE_READING ? Handshake::cut_off
                                                                                    : Handshake::refused;
    default: return Handshake::cut_off;
  }
}

void TlsSocket::shake_hands(Deadline deadline, const std::string& peer) {
  for (Handshake state = shake_hands(); state != Handshake::done; state = shake_hands()) {
    if (state == Handshake::refused) {
      throw Error(peer + " has another cluster key, or is not flow\n  Copy the JobManager's key to " +
                  key_file().string() + ", or name it with FLOW_KEY_FILE.");
    }
    if (state == Handshake::cut_off ||
        !wait_for(socket_, state == Handshake::wants_to_read ? POLLIN : POLLOUT, deadline))
      throw Outage(peer + " took the connection, and then did not answer");
  }
}

bool TlsSocket::read(void* buffer, std::size_t size, std::size_t& count) {
  count = 0;
  ERR_clear_error();
  return goes_on(SSL_read_ex(ssl_.get(), buffer, size, &count));
}

bool TlsSocket::write(const void* buffer, std::size_t size, std::size_t& count) {
  count = 0;
  ERR_clear_error();
  return goes_on(SSL_write_ex(ssl_.get(), buffer, size, &count));
}

bool TlsSocket::has_buffered() const { return SSL_pending(ssl_.get()) > 0; }

bool TlsSocket::goes_on(int result) const {
  const int state = SSL_get_error(ssl_.get(), result);
  return state == SSL_ERROR_NONE || state == SSL_ERROR_WANT_READ || state == SSL_ERROR_WANT_WRITE;
}

}  // namespace flow
