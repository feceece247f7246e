package dev.bridle.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Loopback ports for programs that bind them later. They are from below the range that the kernel picks from, so that
 * no connection or listener on port 0 takes one in the meantime.
 */
public final class Ports {
    private static final int FIRST = 20_000;
    private static final int COUNT = 12_000;

    /** Spread by process, so that two builds on one machine seldom meet. */
    private static final AtomicLong NEXT =
            new AtomicLong(ProcessHandle.current().pid() * 997);

    private Ports() {}

    public static int free() {
        for (int tried = 0; tried < COUNT; tried++) {
            int port = FIRST + (int) (NEXT.getAndIncrement() % COUNT);
            if (canBind(port)) {
                return port;
            }
        }
        throw new IllegalStateException("No loopback port is free");
    }

    private static boolean canBind(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException e) {
            return false;
        }
    }
}
