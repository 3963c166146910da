package dev.cordon.postgres;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import javax.net.SocketFactory;

/**
 * After each notification the driver reads on for a millisecond in case there is another, which would be a third of an idle
 * worker's pickup time. These sockets answer that read at once.
 */
final class PromptSockets {
    private PromptSockets() {}

    /** Public for the driver to load, and nested so that nobody else can name it. */
    public static final class Factory extends SocketFactory {
        private static final int GLANCE_MILLIS = 1;

        public Factory() {}

        @Override
        public Socket createSocket() {
            return new Socket() {
                @Override
                public InputStream getInputStream() throws IOException {
                    return new FilterInputStream(super.getInputStream()) {
                        @Override
                        public int read(byte[] buffer, int offset, int length) throws IOException {
                            if (getSoTimeout() == GLANCE_MILLIS && in.available() == 0) {
                                throw new SocketTimeoutException();
                            }
                            return in.read(buffer, offset, length);
                        }
                    };
                }
            };
        }

        @Override
        public Socket createSocket(String host, int port) throws IOException {
            return getDefault().createSocket(host, port);
        }

        @Override
        public Socket createSocket(String host, int port, InetAddress localHost, int localPort) throws IOException {
            return getDefault().createSocket(host, port, localHost, localPort);
        }

        @Override
        public Socket createSocket(InetAddress host, int port) throws IOException {
            return getDefault().createSocket(host, port);
        }

        @Override
        public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort)
                throws IOException {
            return getDefault().createSocket(host, port, localHost, localPort);
        }
    }
}
