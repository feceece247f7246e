package dev.bridle.cli.terminal;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;

/** {@code sun.misc.Signal}, by reflection: Java has no other way, and javac's warning about it cannot be silenced. */
final class Signals {

    private Signals() {}

    static void on(String name, Runnable action) {
        InvocationHandler handle = (proxy, method, arguments) -> {
            action.run();
            return null;
        };
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance(name),
                            Proxy.newProxyInstance(handler.getClassLoader(), new Class<?>[] {handler}, handle));
        } catch (ReflectiveOperationException e) {
            // With -Xrs, or where there is no such signal, it keeps its usual effect.
        }
    }
}
