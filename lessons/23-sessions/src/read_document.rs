//! One tool in front of lesson 17's three readers. A file's name says which reader it needs, so
//! the model should not have to choose.

use miniagent::{Registry, Result, Tool, Value, json, tool::text_arg};
use std::sync::Arc;

/// Call this after adding the readers.
pub fn add_to(tools: &mut Registry) {
    let reader = |name: &str| tools.by_name[name].clone();
    let tool = ReadDocument {
        pdf: reader("read_pdf"),
        docx: reader("read_docx"),
        xlsx: reader("read_xlsx"),
    };
    tools.add(tool);
}

struct ReadDocument {
    pdf: Arc<dyn Tool>,
    docx: Arc<dyn Tool>,
    xlsx: Arc<dyn Tool>,
}

impl Tool for ReadDocument {
    fn spec(&self) -> Value {
        json!({"name": "read_document", "description": "Read a PDF, Word or Excel file.",
            "parameters": {"type": "object", "required": ["path"], "properties": {
                "path": {"type": "string", "description": "The file's name"},
                "pages": {"type": "string", "description": "PDF pages. Default: all"},
                "sheet": {"type": "string", "description": "Excel sheet. Default: the first"},
                "range": {"type": "string", "description": "Excel cells. Default: all"},
                "offset": {"type": "integer", "description": "First Word paragraph"},
                "skip": {"type": "integer", "description": "Only when a result says so"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let path = text_arg(args, "path")?;
        let extension = path.rsplit('.').next().unwrap_or_default().trim().to_lowercase();
        // The readers explain why they cannot read an older format, such as .doc.
        match extension.as_str() {
            "pdf" => self.pdf.call(args),
            "docx" | "docm" | "doc" => self.docx.call(args),
            "xlsx" | "xlsm" | "xls" => self.xlsx.call(args),
            _ => Err(format!("{path:?} is not a .pdf, .docx or .xlsx file. Use read_file").into()),
        }
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}
