package dev.bridle.cli.internal;

import io.quarkus.runtime.LaunchMode;
import io.quarkus.smallrye.openapi.runtime.OpenApiDocumentService;
import jakarta.annotation.Priority;
import jakarta.enterprise.inject.build.compatible.spi.BuildCompatibleExtension;
import jakarta.enterprise.inject.build.compatible.spi.ClassConfig;
import jakarta.enterprise.inject.build.compatible.spi.Enhancement;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InterceptorBinding;
import jakarta.interceptor.InvocationContext;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Quarkus parses the OpenAPI document and writes it out twice at every start, and has no setting to put that off. This
 * leaves it to the first request for the document. An application that has the library does not index the interceptor,
 * so nothing changes there.
 */
public final class LazyApiDocument implements BuildCompatibleExtension {
    private static final String PREPARE = "prepareDocument";
    private static final String READ = "getDocument";

    @Enhancement(types = OpenApiDocumentService.class)
    public void intercept(ClassConfig service) {
        // In tests and dev mode, Quarkus's classes are in a loader that cannot see the interceptor's.
        if (LaunchMode.current().isDevOrTest()) {
            return;
        }
        service.methods().stream()
                .filter(method -> method.info().name().equals(PREPARE)
                        || method.info().name().equals(READ))
                .forEach(method -> method.addAnnotation(Deferred.class));
    }

    @InterceptorBinding
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE, ElementType.METHOD})
    public @interface Deferred {}

    @Deferred
    @Interceptor
    @Priority(Interceptor.Priority.APPLICATION)
    public static final class UntilRead {
        private final Queue<InvocationContext> preparations = new ArrayDeque<>();

        @AroundInvoke
        synchronized @Nullable Object defer(InvocationContext call) throws Exception {
            if (call.getMethod().getName().equals(PREPARE)) {
                preparations.add(call);
                return null;
            }
            while (!preparations.isEmpty()) {
                preparations.element().proceed();
                preparations.remove();
            }
            return call.proceed();
        }
    }
}
