package dev.bridle.cli.boot;

import dev.bridle.schema.Rejected;
import java.io.StringReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** YAML as dotted names. Values stay as they were typed: Quarkus's reader makes {@code sandbox: off} "false". */
final class YamlSettings {
    private static final int MAX_DEPTH = 20;

    private final Map<String, String> values = new HashMap<>();

    private YamlSettings() {}

    static Map<String, String> flatten(String text) {
        YamlSettings settings = new YamlSettings();
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        options.setMaxAliasesForCollections(20);
        try {
            for (Node document : new Yaml(options).composeAll(new StringReader(text))) {
                if (document instanceof MappingNode || isNull(document)) {
                    settings.add("", document, 0);
                } else {
                    throw refuse(document, "expected settings as 'name: value'");
                }
            }
        } catch (MarkedYAMLException e) {
            throw Rejected.badInput("line " + (e.getProblemMark().getLine() + 1) + ": " + e.getProblem());
        } catch (YAMLException e) {
            throw Rejected.badInput(String.valueOf(e.getMessage()));
        }
        return settings.values;
    }

    private void add(String name, Node node, int depth) {
        if (depth > MAX_DEPTH) {
            throw refuse(node, "is nested too deeply");
        } else if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                add(child(name, entry.getKeyNode()), entry.getValueNode(), depth + 1);
            }
        } else if (!isNull(node)) {
            String value = node instanceof SequenceNode list ? joined(list.getValue()) : scalar(node);
            if (values.put(name, value) != null) {
                throw refuse(node, name + " is given twice");
            }
        }
    }

    /** The key {@code ~} stands for its parent, and a quoted key is one name even if it has dots. */
    private static String child(String parent, Node key) {
        if (isNull(key)) {
            return parent;
        }
        String name = scalar(key);
        boolean isOneName = !((ScalarNode) key).isPlain() && name.contains(".") && !parent.isEmpty();
        return (parent.isEmpty() ? "" : parent + ".") + (isOneName ? '"' + name + '"' : name);
    }

    private static String joined(List<Node> items) {
        return items.stream().map(YamlSettings::scalar).collect(Collectors.joining(","));
    }

    private static String scalar(Node node) {
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue();
        }
        throw refuse(node, "expected plain text; put it in quotes");
    }

    private static boolean isNull(Node node) {
        return node.getTag().equals(Tag.NULL);
    }

    private static Rejected refuse(Node node, String why) {
        return Rejected.badInput("line " + (node.getStartMark().getLine() + 1) + ": " + why);
    }
}
