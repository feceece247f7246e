package dev.bridle.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.api.internal.host.OwnBeans;
import dev.bridle.schema.Json;
import dev.bridle.schema.internal.RequestJson;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.Provider;
import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveResourceInfo;
import org.jboss.resteasy.reactive.server.spi.ServerMessageBodyReader;
import org.jboss.resteasy.reactive.server.spi.ServerRequestContext;

/** Has the routes read and write through {@link Json}, so that a bad body is explained as a bad file is. */
@Provider
@Consumes({MediaType.APPLICATION_JSON, MediaType.APPLICATION_OCTET_STREAM})
public final class JsonBodies implements ServerMessageBodyReader<Object> {

    @Override
    public boolean isReadable(Class<?> type, Type generic, Annotation[] annotations, MediaType mediaType) {
        return OwnBeans.isOwn(type);
    }

    @Override
    public boolean isReadable(Class<?> type, Type generic, ResteasyReactiveResourceInfo target, MediaType mediaType) {
        return OwnBeans.isOwn(type)
                || (JsonNode.class.isAssignableFrom(type) && OwnBeans.isOwn(target.getResourceClass()));
    }

    @Override
    public Object readFrom(Class<Object> type, Type generic, MediaType mediaType, ServerRequestContext request)
            throws IOException {
        return RequestJson.read(request.getInputStream(), type);
    }

    /** An empty body, which comes with no type and so counts as an octet stream, is an empty object. */
    @Override
    public Object readFrom(
            Class<Object> type,
            Type generic,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, String> headers,
            InputStream body)
            throws IOException {
        return RequestJson.read(body, type);
    }
}
