//! Jupyter notebooks: Markdown cells as they are, code and its text output in fences.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::decode::decode;
use super::markdown::Markdown;
use super::{Document, ReadHints, failure};
use crate::Result;

pub(super) fn read(bytes: &[u8], hints: &ReadHints) -> Result<Document> {
    let notebook: Value = serde_json::from_str(&decode(bytes, hints, None)?.text).unwrap_or_default();
    // Version 3 of the format keeps its cells in a worksheet.
    let cells = notebook["cells"].as_array().or(notebook["worksheets"][0]["cells"].as_array());
    let metadata = &notebook["metadata"];
    let language = metadata["language_info"]["name"].as_str().or(metadata["kernelspec"]["language"].as_str());

    let mut markdown = Markdown::default();
    let mut title = metadata["title"].as_str().map(String::from);
    for cell in cells.ok_or_else(|| failure::corrupt("notebook"))? {
        let source = text(cell.get("source").unwrap_or(&cell["input"]));
        if cell["cell_type"] != "code" {
            title = title.or_else(|| source.lines().find_map(|line| Some(line.strip_prefix("# ")?.trim().into())));
            markdown.block(&source);
            continue;
        }
        markdown.code(language.unwrap_or_default(), &source);
        for output in cell["outputs"].as_array().into_iter().flatten() {
            let printed = match (output["ename"].as_str(), output["evalue"].as_str()) {
                (Some(name), Some(message)) => format!("{name}: {message}"),
                _ => text(output.get("text").unwrap_or(&output["data"]["text/plain"])),
            };
            markdown.code("output", &printed);
        }
    }
    if markdown.is_empty() {
        return Err(failure::without_text());
    }
    Ok(Document { title, ..markdown.finish("ipynb", None) })
}

/// A string, or a list of lines, without terminal colours and embedded pictures.
fn text(value: &Value) -> String {
    static NOISE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\x1B\[[0-9;]*[A-Za-z]|data:image/[a-z+]+;base64,[A-Za-z0-9+/=]+|\r").expect("a valid pattern")
    });
    let parts = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    NOISE.replace_all(&parts.iter().filter_map(Value::as_str).collect::<String>(), "").into_owned()
}
