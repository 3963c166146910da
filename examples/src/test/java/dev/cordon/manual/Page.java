package dev.cordon.manual;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.commonmark.ext.heading.anchor.IdGenerator;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.text.TextContentRenderer;

/** The Java blocks, links and headings of a Markdown file. */
final class Page extends AbstractVisitor {
    final List<String> snippets = new ArrayList<>();
    final List<String> links = new ArrayList<>();
    final List<String> anchors = new ArrayList<>();
    private final IdGenerator ids = IdGenerator.builder().build();

    static Page read(Path file) throws IOException {
        Page page = new Page();
        Parser.builder().build().parse(Files.readString(file)).accept(page);
        return page;
    }

    @Override
    public void visit(FencedCodeBlock block) {
        if (block.getInfo().equals("java")) {
            snippets.add(block.getLiteral());
        }
    }

    @Override
    public void visit(Link link) {
        links.add(link.getDestination());
    }

    @Override
    public void visit(Image image) {
        links.add(image.getDestination());
    }

    @Override
    public void visit(Heading heading) {
        anchors.add(ids.generateId(
                TextContentRenderer.builder().build().render(heading).strip()));
    }
}
