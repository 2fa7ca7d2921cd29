//! Small values that outlast the process: the settings page's choices, and how far imports have got.

use rusqlite::OptionalExtension;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Attachments;
use crate::wire::{apply, wire};
use crate::{Code, Result};

const PREFERENCES: &str = "preferences";

/// The choices on the settings page. One that is absent leaves the one beneath it in force.
#[apply(wire)]
#[derive(Default, PartialEq)]
pub struct AttachmentPreferences {
    /// The provider of the model that looks at images for models that cannot; empty for none.
    pub provider: Option<String>,
    /// That model's id.
    pub model: Option<String>,
    /// Sent files that were not used for this many days are removed; 0 keeps them.
    pub max_age_days: Option<f64>,
    /// Above this many bytes in all, the sent files that were used least recently are removed; 0 sets no limit.
    pub max_cache_bytes: Option<u64>,
    /// Hours between clean-ups; 0 runs none unasked.
    pub gc_interval_hours: Option<f64>,
}

impl AttachmentPreferences {
    fn over(self, beneath: Self) -> Self {
        Self {
            provider: self.provider.or(beneath.provider),
            model: self.model.or(beneath.model),
            max_age_days: self.max_age_days.or(beneath.max_age_days),
            max_cache_bytes: self.max_cache_bytes.or(beneath.max_cache_bytes),
            gc_interval_hours: self.gc_interval_hours.or(beneath.gc_interval_hours),
        }
    }
}

impl Attachments {
    /// The choices in force: those saved, then the configuration, then the vision model of dsh-file-fix.
    pub fn preferences(&self) -> Result<AttachmentPreferences> {
        let saved: AttachmentPreferences = self.note(PREFERENCES)?.unwrap_or_default();
        Ok(saved.over(self.settings.preferences.clone()).over(self.file_fix_vision()))
    }

    /// Saves the choices that `changes` holds, and gives those now in force.
    pub fn save_preferences(&self, changes: AttachmentPreferences) -> Result<AttachmentPreferences> {
        self.save_note(PREFERENCES, &changes.over(self.note(PREFERENCES)?.unwrap_or_default()))?;
        self.preferences()
    }

    pub(super) fn note<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let text: Option<String> = self.activity.read(|db| {
            let mut statement = db.prepare_cached("SELECT value FROM attachment_notes WHERE name = ?1")?;
            Ok(statement.query_row([name], |row| row.get(0)).optional()?)
        })?;
        Ok(text.and_then(|text| serde_json::from_str(&text).ok()))
    }

    pub(super) fn save_note(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let text = serde_json::to_string(value).map_err(|error| Code::INTERNAL.error(format!("{error}.")))?;
        let save = "INSERT OR REPLACE INTO attachment_notes VALUES (?1, ?2)";
        self.activity.write(|transaction| Ok(transaction.execute(save, [name, &text]).map(drop)?))
    }
}
