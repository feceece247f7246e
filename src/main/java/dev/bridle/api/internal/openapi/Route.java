package dev.bridle.api.internal.openapi;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.api.internal.filter.Access;
import dev.bridle.api.internal.openai.OpenAiErrors;
import dev.bridle.schema.Failure;
import dev.bridle.schema.Json;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBodySchema;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponseSchema;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

/**
 * Describes a resource's method from its signature. Where that hides a body's type, as {@code Response} and
 * {@code JsonNode} do, the method names it with {@link RequestBodySchema} or {@link APIResponseSchema}. An
 * {@link APIResponse} on the method or its class adds a status or a stream's items.
 */
record Route(String verb, String path, Method method) {
    static final String SECURITY_SCHEME = "bridleToken";

    private static final Pattern VARIABLE = Pattern.compile("\\{\\s*(\\w+)[^}]*}");
    private static final Set<Class<?>> WRAPPERS = Set.of(Uni.class, Multi.class, RestResponse.class);

    static Optional<Route> of(Method method) {
        String path = Stream.of(method.getDeclaringClass().getAnnotation(Path.class), method.getAnnotation(Path.class))
                .filter(Objects::nonNull)
                .map(Path::value)
                .collect(Collectors.joining("/"));
        return Stream.of(method.getAnnotations())
                .map(annotation -> annotation.annotationType().getAnnotation(HttpMethod.class))
                .filter(Objects::nonNull)
                .findFirst()
                .map(verb -> new Route(
                        verb.value().toLowerCase(Locale.ROOT),
                        VARIABLE.matcher(path).replaceAll("{$1}").replaceAll("/+", "/"),
                        method));
    }

    /** Methods that differ only in their media types share one operation. Its id outlives a renaming in the code. */
    ObjectNode operationIn(ObjectNode paths) {
        ObjectNode operation = paths.withObjectProperty(path).withObjectProperty(verb);
        String plain = path.replaceFirst("^/v1/", "");
        operation.put("operationId", verb + NamedSchemas.pascalCase(plain.replace("{", "by-")));
        operation.putArray("tags").add(plain.replaceFirst("/.*", ""));
        annotation(Operation.class).ifPresent(given -> operation.put("summary", given.summary()));
        ArrayNode security = operation.putArray("security");
        if (Access.needsToken(path)) {
            security.addObject().putArray(SECURITY_SCHEME);
        }
        return operation;
    }

    void describeRequest(ObjectNode operation, NamedSchemas schemas) {
        List<String> variables =
                VARIABLE.matcher(path).results().map(found -> found.group(1)).toList();
        ArrayNode parameters = operation.putArray("parameters");
        variables.forEach(name -> parameters
                .addObject()
                .put("name", name)
                .put("in", "path")
                .put("required", true)
                .set("schema", NamedSchemas.of("string")));
        for (Parameter parameter : method.getParameters()) {
            Optional<String> query = nameOf(parameter, RestQuery.class, RestQuery::value)
                    .or(() -> nameOf(parameter, QueryParam.class, QueryParam::value));
            Optional<String> header = nameOf(parameter, RestHeader.class, RestHeader::value)
                    .or(() -> nameOf(parameter, HeaderParam.class, HeaderParam::value));
            if (query.isPresent() || header.isPresent()) {
                // OpenAPI has the media types say what 'Accept' may be.
                query.or(() -> header.filter(name -> !name.equals("Accept")))
                        .ifPresent(name -> parameters
                                .addObject()
                                .put("name", name)
                                .put("in", query.isPresent() ? "query" : "header")
                                .set("schema", schemaOf(parameter, schemas)));
            } else if (!variables.contains(parameter.getName()) && isBody(parameter)) {
                describeBody(operation.putObject("requestBody"), parameter, schemas);
            }
        }
    }

    void describeAnswers(ObjectNode operation, NamedSchemas schemas) {
        ObjectNode answers = operation.withObjectProperty("responses");
        List<APIResponse> declared = Stream.of(method.getDeclaringClass(), method)
                .flatMap(element -> Stream.of(element.getAnnotationsByType(APIResponse.class)))
                .toList();
        if (declared.stream().noneMatch(answer -> answer.responseCode().startsWith("3"))) {
            describeSuccess(answers, schemas);
        }
        Class<?> error = OpenAiErrors.areFor(path) ? OpenAiErrors.OpenAiError.class : Failure.class;
        media(answer(answers, "default"), MediaType.APPLICATION_JSON).set("schema", schemas.answer(error));
        for (APIResponse given : declared) {
            ObjectNode answer = answer(answers, given.responseCode());
            if (!given.description().isEmpty()) {
                answer.put("description", given.description());
            }
            for (Content content : given.content()) {
                String type = content.mediaType().isEmpty() ? MediaType.APPLICATION_JSON : content.mediaType();
                // OpenAPI 3.1 cannot describe a stream's items. This is the field of 3.2, as an extension.
                media(answer, type)
                        .set(
                                isJson(type) ? "schema" : "x-itemSchema",
                                schemas.answer(content.schema().implementation()));
            }
        }
    }

    private void describeSuccess(ObjectNode answers, NamedSchemas schemas) {
        JavaType returned = Json.MAPPER.constructType(annotation(APIResponseSchema.class)
                .<Type>map(APIResponseSchema::value)
                .orElse(method.getGenericReturnType()));
        while (WRAPPERS.contains(returned.getRawClass())) {
            returned = returned.containedTypeOrUnknown(0);
        }
        // A method that gives nothing and yet names a media type writes its answer itself.
        boolean isEmpty = (returned.hasRawClass(Void.class) || returned.hasRawClass(void.class))
                && !verb.equals("get")
                && !method.isAnnotationPresent(Produces.class);
        int status = annotation(ResponseStatus.class).map(ResponseStatus::value).orElse(isEmpty ? 204 : 200);
        ObjectNode success = answer(answers, Integer.toString(status));
        if (isEmpty) {
            return;
        }
        for (String type : mediaTypes(annotation(Produces.class).map(Produces::value))) {
            ObjectNode unparsed = type.matches("text/.*|.*xml") ? NamedSchemas.of("string") : NamedSchemas.BYTES;
            media(success, type).set("schema", isJson(type) ? schemas.answer(returned) : unparsed);
        }
    }

    private void describeBody(ObjectNode body, Parameter parameter, NamedSchemas schemas) {
        Type given = annotation(RequestBodySchema.class)
                .<Type>map(RequestBodySchema::value)
                .orElse(parameter.getParameterizedType());
        ObjectNode schema = schemas.request(given);
        body.put(
                "required",
                !parameter.getAnnotatedType().isAnnotationPresent(Nullable.class) || schemas.requiresFields(schema));
        List<String> types = mediaTypes(annotation(Consumes.class).map(Consumes::value));
        if (NamedSchemas.BYTES.equals(schema)) {
            media(body, MediaType.APPLICATION_OCTET_STREAM).set("schema", schema);
        } else {
            media(body, types.stream().filter(Route::isJson).findFirst().orElse(MediaType.APPLICATION_JSON))
                    .set("schema", schema);
        }
    }

    /** Routes take numbers as text, to explain a malformed one themselves. The default shows what they are. */
    private static ObjectNode schemaOf(Parameter parameter, NamedSchemas schemas) {
        DefaultValue usual = parameter.getAnnotation(DefaultValue.class);
        if (usual != null && usual.value().matches("\\d+")) {
            return NamedSchemas.of("integer").put("default", Long.parseLong(usual.value()));
        }
        return schemas.request(parameter.getParameterizedType());
    }

    private static boolean isBody(Parameter parameter) {
        return !parameter.isAnnotationPresent(PathParam.class)
                && !parameter.isAnnotationPresent(RestPath.class)
                && !parameter.getType().getName().matches("(jakarta|io\\.quarkus|io\\.vertx\\.(ext|core\\.http))\\..*");
    }

    private static <A extends Annotation> Optional<String> nameOf(
            Parameter parameter, Class<A> kind, Function<A, String> value) {
        return Optional.ofNullable(parameter.getAnnotation(kind))
                .map(value)
                .map(name -> name.isEmpty() ? parameter.getName() : name);
    }

    private <A extends Annotation> Optional<A> annotation(Class<A> kind) {
        return Optional.ofNullable(method.getAnnotation(kind))
                .or(() -> Optional.ofNullable(method.getDeclaringClass().getAnnotation(kind)));
    }

    private static List<String> mediaTypes(Optional<String[]> given) {
        return given.map(types -> Stream.of(types)
                        .map(type -> type.replaceFirst(";.*", "")
                                .replace(MediaType.WILDCARD, MediaType.APPLICATION_OCTET_STREAM))
                        .toList())
                .orElse(List.of(MediaType.APPLICATION_JSON));
    }

    private static boolean isJson(String mediaType) {
        return mediaType.matches(".*[/+]json");
    }

    private static ObjectNode answer(ObjectNode answers, String status) {
        ObjectNode answer = answers.withObjectProperty(status);
        String meaning = status.matches("\\d+")
                ? Response.Status.fromStatusCode(Integer.parseInt(status)).getReasonPhrase()
                : "A refusal or a failure";
        return answer.put("description", answer.path("description").asText(meaning));
    }

    private static ObjectNode media(ObjectNode holder, String type) {
        return holder.withObjectProperty("content").withObjectProperty(type);
    }
}
