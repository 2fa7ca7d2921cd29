//! Puts the parts together. Nothing here touches the disk, so one broken part cannot stop another.

use std::path::PathBuf;
use std::sync::Arc;

use crate::attachments::{AttachmentSettings, Attachments};
use crate::citations::{CitationSettings, Receipts};
use crate::extract::{ParserCommand, Reader};
use crate::graph::Graph;
use crate::knowledge::{Knowledge, KnowledgeSettings};
use crate::sessions::{SessionSettings, Sessions};
use crate::store::{Activity, Home};
use crate::web::{Web, WebSettings};
use crate::wire::{apply, wire};

/// What the engine is handed from outside. Defaults and range checks belong to the configuration.
#[apply(wire)]
pub struct EngineOptions {
    /// `DSH_HOME`; the store is the `sourcebook` folder inside it.
    pub home: PathBuf,
    /// How to start a parser process.
    pub parser: ParserCommand,
    /// Settings of the knowledge base.
    pub knowledge: KnowledgeSettings,
    /// Settings for reading past sessions.
    pub sessions: SessionSettings,
    /// Settings of web search and fetching.
    pub web: WebSettings,
    /// Settings of attachments.
    pub attachments: AttachmentSettings,
    /// Settings of receipts and citation checks.
    pub citations: CitationSettings,
}

/// One user's sources.
pub struct Engine {
    /// Where the store lives.
    pub home: Home,
    /// The database of attachments, receipts and session ancestry.
    pub activity: Arc<Activity>,
    /// Turns bytes into documents.
    pub reader: Arc<Reader>,
    /// What each session was shown.
    pub receipts: Arc<Receipts>,
    /// The knowledge base.
    pub knowledge: Arc<Knowledge>,
    /// Keywords of, and links between, the knowledge base's documents.
    pub graph: Graph,
    /// The host's session logs.
    pub sessions: Sessions,
    /// Uploaded files.
    pub attachments: Arc<Attachments>,
    /// Search providers and the page fetcher.
    pub web: Arc<Web>,
}

impl Engine {
    /// Wires the parts up. Each opens what it needs on first use.
    pub fn new(options: EngineOptions) -> Self {
        let home = Home::new(options.home);
        let activity = Arc::new(Activity::new(&home));
        let reader = Arc::new(Reader::new(options.parser));
        let receipts = Arc::new(Receipts::new(activity.clone(), options.citations));
        let knowledge = Arc::new(Knowledge::new(&home, reader.clone(), receipts.clone(), options.knowledge));
        let attachments = Attachments::new(
            &home,
            activity.clone(),
            reader.clone(),
            receipts.clone(),
            knowledge.clone(),
            options.attachments,
        );
        Self {
            graph: Graph::new(knowledge.clone()),
            sessions: Sessions::new(&home, receipts.clone(), options.sessions),
            attachments: Arc::new(attachments),
            web: Arc::new(Web::new(reader.clone(), receipts.clone(), options.web)),
            home,
            activity,
            reader,
            receipts,
            knowledge,
        }
    }

    /// Ends all background work, writes what is pending and releases every file and process.
    pub fn close(&self) {
        self.web.close();
        self.sessions.close();
        self.attachments.close();
        self.knowledge.close();
        self.receipts.close();
        self.reader.close();
        self.activity.close();
    }
}
