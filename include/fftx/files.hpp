// Plan files, plans by name, and offline code. A name is an ASCII letter, and then letters, digits and
// underscores.
#pragma once

#include <fftx/callback.hpp>
#include <fftx/compiled.hpp>
#include <istream>
#include <iterator>
#include <ostream>
#include <string>

namespace fftx {
namespace detail {

// Calls `body` on a sink that writes to `stream`.
template <class Body>
void with_sink(std::ostream& stream, Body body) {
    const auto write = [&](const char* bytes, std::size_t size) {
        if (!stream.write(bytes, static_cast<std::streamsize>(size)).flush())
            throw error("the plan file cannot be written: the stream has failed", FFTX_ERROR_IO);
    };
    callback writer{write, nullptr};
    writer.during([&] { body(sink{&decltype(writer)::enter, &writer}); });
}

}  // namespace detail

// Writes the plan file of a plan or a graph: self-contained, versioned JSON.
inline void write_spl(const graph_t& plan, std::ostream& stream, detail::text name) {
    detail::with_sink(stream, [&](const detail::sink& sink) {
        detail::call(bridge::write_spl, plan.bridged(), sink, name.bytes());
    });
}

// write_spl to a file, which is replaced whole or not at all.
inline void save_spl(const graph_t& plan, detail::text path, detail::text name) {
    detail::call(bridge::save_spl, plan.bridged(), path.bytes(), name.bytes());
}

// write_spl, and then keeps the plan and `context` for import_spl, in place of any earlier ones of this name.
inline void export_spl(const context_t& context, const graph_t& plan, std::ostream& stream,
                       detail::text name) {
    detail::with_sink(stream, [&](const detail::sink& sink) {
        detail::call(bridge::export_spl, context.bridged(), plan.bridged(), sink, name.bytes());
    });
}

// Drops this process's export of this name, and says whether there was one.
inline bool forget_spl(detail::text name) { return bridge::forget_spl(name.bytes()); }

// Reads the plan file at `path`. plan_t<D, In, Out>(graph) gives the result its types.
inline graph_t load_spl(detail::text path) { return graph_t(detail::call(bridge::load_spl, path.bytes())); }

// Reads a plan file from a stream, to its end.
inline graph_t read_spl(std::istream& stream) {
    if (!stream) throw error("the plan file cannot be read: the stream has failed", FFTX_ERROR_IO);
    const std::string file(std::istreambuf_iterator<char>(stream), {});
    return graph_t(detail::call(bridge::read_spl, detail::text(file).bytes()));
}

// The graph of this name, ready to run: one that this process exported, or else the library libNAME.so or the
// file NAME.spl in the folders of FFTX_PATH. Loading a library runs its code.
inline compiled_graph_t import_spl_graph(const context_t& context, detail::text name) {
    return compiled_graph_t(detail::call(bridge::import_spl, context.bridged(), name.bytes()));
}

// The same with the context of the export, or with the default one if the graph is from a file.
inline compiled_graph_t import_spl_graph(detail::text name) {
    return import_spl_graph(context_t(bridge::export_context(name.bytes())), name);
}

// import_spl_graph for a plan, which must have these types.
template <int D, class In, class Out>
compiled_t<D, In, Out> import_spl(const context_t& context, detail::text name) {
    return compiled_t<D, In, Out>(import_spl_graph(context, name));
}

template <int D, class In, class Out>
compiled_t<D, In, Out> import_spl(detail::text name) {
    return compiled_t<D, In, Out>(import_spl_graph(name));
}

// The graph `name` in the library at `path`, which must have been built from the C of codegen.
inline compiled_graph_t import_library(const context_t& context, detail::text path, detail::text name) {
    return compiled_graph_t(
        detail::call(bridge::import_library, context.bridged(), path.bytes(), name.bytes()));
}

// What offline code is made for. All zeros ask for C, row-major arrays and this processor.
using code_options_t = fftx_code_options;

// Writes a plan or a graph as standalone source in `folder`: NAME.h, and NAME.c or NAME.cu.
inline void codegen(const context_t& context, const graph_t& plan, detail::text name, detail::text folder,
                    const code_options_t& options = {}) {
    detail::call(bridge::codegen, context.bridged(), plan.bridged(), name.bytes(), options, folder.bytes());
}

}  // namespace fftx
