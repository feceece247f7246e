package dev.bridle.tool.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.UserFiles;
import dev.bridle.telemetry.Secrets;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Gets a server's OAuth tokens by the grants that need no browser, from the authorization server that it names. */
final class AccessTokens {
    private static final Duration WAIT = Duration.ofSeconds(10);
    private static final String URN = "urn:ietf:params:oauth:";

    private final HttpClient http;
    private final URI server;
    private final OAuthClient client;
    private final Secrets secrets;
    private volatile @Nullable String issuer;
    private volatile Mono<String> authorization = Mono.empty();
    private volatile @Nullable String newest;
    private boolean fetching;

    AccessTokens(HttpClient http, URI server, OAuthClient client, Secrets secrets) {
        this.http = http;
        this.server = server;
        this.client = client;
        this.secrets = secrets;
        this.issuer = client.issuer();
    }

    /** The header's value; empty until the server has asked for a token. */
    Mono<String> authorization() {
        return Mono.defer(() -> authorization).onErrorComplete();
    }

    /** Requests that were refused with the same token share one new one. */
    synchronized Mono<String> replace(String refused, String challenge) {
        if (!fetching && (newest == null || newest.equals(refused))) {
            fetching = true;
            newest = null;
            authorization = fetch(challenge)
                    .map(token -> "Bearer " + token)
                    .onErrorMap(failure -> new McpFailure.NoToken(McpFailure.causeOf(failure)))
                    .doOnNext(header -> newest = header)
                    .doOnTerminate(this::fetched)
                    .cache();
        }
        return authorization;
    }

    private synchronized void fetched() {
        fetching = false;
    }

    private Mono<String> fetch(String challenge) {
        String known = "/.well-known/oauth-protected-resource";
        List<String> places = parameter(challenge, "resource_metadata")
                .map(List::of)
                .orElse(List.of(origin(server) + known + path(server), origin(server) + known));
        return metadata(places, "resource").flatMap(resource -> {
            String named = resource.path("resource").asText();
            if (!(origin(server) + path(server) + "/").startsWith(trimmed(named.replaceFirst("\\?.*", "")) + "/")) {
                throw new McpFailure("its metadata is for another resource, " + named);
            }
            Map<String, String> form = new LinkedHashMap<>(Map.of("resource", named));
            String scope = scope(challenge, resource);
            if (!scope.isEmpty()) {
                form.put("scope", scope);
            }
            return authorizationServer(resource.path("authorization_servers"))
                    .flatMap(found -> grant(found, form).flatMap(grant -> token(found, grant)));
        });
    }

    /** The scopes that the entry and the challenge ask for, or else all that the resource has. */
    private String scope(String challenge, JsonNode resource) {
        String asked = Stream.concat(Stream.ofNullable(client.scope()), parameter(challenge, "scope").stream())
                .flatMap(Pattern.compile(" ")::splitAsStream)
                .distinct()
                .collect(Collectors.joining(" "));
        return asked.isEmpty()
                ? resource.path("scopes_supported")
                        .valueStream()
                        .map(JsonNode::asText)
                        .collect(Collectors.joining(" "))
                : asked;
    }

    /** Credentials belong to one issuer: the one that the entry names, or else the first that was used. */
    private Mono<JsonNode> authorizationServer(JsonNode offered) {
        String chosen = offered.valueStream()
                .map(each -> trimmed(each.asText()))
                .filter(each -> issuer == null || each.equals(trimmed(issuer)))
                .findFirst()
                .orElseThrow(() -> new McpFailure(
                        "it names the authorization servers " + offered + ", and the credentials are for " + issuer));
        URI url = URI.create(chosen);
        List<String> places = List.of(
                origin(url) + "/.well-known/oauth-authorization-server" + path(url),
                origin(url) + "/.well-known/openid-configuration" + path(url),
                chosen + "/.well-known/openid-configuration");
        return metadata(places, "token_endpoint").doOnNext(found -> {
            if (!trimmed(found.path("issuer").asText()).equals(chosen)) {
                throw new McpFailure("the metadata of " + chosen + " is for another issuer");
            }
            issuer = chosen;
        });
    }

    private Mono<Map<String, String>> grant(JsonNode authorizationServer, Map<String, String> form) {
        Path file = client.assertionFile();
        if (file == null) {
            return Mono.just(with(form, "grant_type", "client_credentials"));
        }
        // Platforms replace the file before its token expires.
        Mono<String> assertion =
                Mono.fromCallable(() -> UserFiles.text(file).strip()).doOnNext(secrets::add);
        OAuthClient.IdentityProvider provider = client.identityProvider();
        if (provider != null) {
            Map<String, String> exchange = new LinkedHashMap<>(form);
            exchange.put("grant_type", URN + "grant-type:token-exchange");
            exchange.put("requested_token_type", URN + "token-type:id-jag");
            exchange.put("subject_token_type", URN + "token-type:id_token");
            exchange.put("audience", authorizationServer.path("issuer").asText());
            exchange.put("client_id", provider.clientId());
            Optional.ofNullable(provider.clientSecret()).ifPresent(secret -> exchange.put("client_secret", secret));
            assertion = assertion.flatMap(
                    idToken -> post(request(provider.tokenUrl()), with(exchange, "subject_token", idToken)));
        }
        return assertion.map(jwt -> with(with(form, "grant_type", URN + "grant-type:jwt-bearer"), "assertion", jwt));
    }

    private Mono<String> token(JsonNode authorizationServer, Map<String, String> grant) {
        HttpRequest.Builder request =
                request(authorizationServer.path("token_endpoint").asText());
        Map<String, String> form = with(grant, "client_id", client.id());
        String methods = authorizationServer
                .path("token_endpoint_auth_methods_supported")
                .toString();
        String secret = client.secret();
        if (client.key() != null) {
            form.put("client_assertion_type", URN + "client-assertion-type:jwt-bearer");
            form.put(
                    "client_assertion",
                    client.signedFor(authorizationServer.path("issuer").asText()));
        } else if (secret != null
                && methods.contains("client_secret_post")
                && !methods.contains("client_secret_basic")) {
            form.put("client_secret", secret);
        } else if (secret != null) {
            byte[] pair = (encoded(client.id()) + ":" + encoded(secret)).getBytes(StandardCharsets.US_ASCII);
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair));
            form.remove("client_id");
        }
        return post(request, form);
    }

    private Mono<String> post(HttpRequest.Builder request, Map<String, String> form) {
        String body = form.entrySet().stream()
                .map(field -> field.getKey() + "=" + encoded(field.getValue()))
                .collect(Collectors.joining("&"));
        request.header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(body));
        return json(request).map(answer -> {
            String token = answer.path("access_token").asText();
            if (!token.matches("[!-~]+")) {
                throw new McpFailure(("the authorization server answered "
                                + answer.path("error").asText("with none") + " "
                                + answer.path("error_description").asText())
                        .strip());
            }
            secrets.add(token);
            return token;
        });
    }

    /** The first of these documents that has the key. */
    private Mono<JsonNode> metadata(List<String> places, String key) {
        return Flux.fromIterable(places)
                .concatMap(place -> json(request(place)))
                .filter(found -> found.has(key))
                .next()
                .switchIfEmpty(Mono.error(() -> new McpFailure("there is no OAuth metadata at " + places.get(0))));
    }

    private Mono<JsonNode> json(HttpRequest.Builder request) {
        return HttpEndpoint.send(
                        http, request.header("Accept", "application/json").build())
                .flatMap(HttpEndpoint::text)
                .map(Messages::parse)
                .timeout(WAIT, Mono.error(() -> new McpFailure("the authorization server did not answer")));
    }

    /** Credentials go over plain HTTP only on loopback, and only if the server is reached that way too. */
    private HttpRequest.Builder request(String address) {
        URI url = URI.create(address);
        boolean local = "http".equalsIgnoreCase(server.getScheme())
                && String.valueOf(url.getHost()).matches("localhost|127(\\.\\d+){3}|\\[::1]");
        if (!"https".equalsIgnoreCase(url.getScheme()) && !local) {
            throw new McpFailure(address + " is not an https address");
        }
        return HttpRequest.newBuilder(url);
    }

    private static Optional<String> parameter(String challenge, String name) {
        return Pattern.compile("\\b" + name + "=(?:\"([^\"]*)|([^\\s,]+))")
                .matcher(challenge)
                .results()
                .findFirst()
                .map(found -> Objects.requireNonNullElse(found.group(1), found.group(2)));
    }

    private static Map<String, String> with(Map<String, String> form, String name, String value) {
        Map<String, String> longer = new LinkedHashMap<>(form);
        longer.put(name, value);
        return longer;
    }

    private static String origin(URI url) {
        return url.getScheme() + "://" + url.getRawAuthority();
    }

    private static String path(URI url) {
        return trimmed(url.getRawPath());
    }

    private static String trimmed(String url) {
        return url.replaceFirst("/$", "");
    }

    private static String encoded(String value) {
        return URLEncoder.encode(value, StandardCharsets.UTF_8);
    }
}
